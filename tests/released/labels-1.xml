<?xml version="1.0" encoding="UTF-8"?>
<BIF VERSION="0.3">
<NETWORK>
<NAME>unknown</NAME>
<PROPERTY>pgmcourse labels 1 = {"('dose', 1)": [["dose", 1], {"(0, 1.5]": {"interval": [0, 1.5, "right"]}, "[1.5, 4]": {"interval": [1.5, 4, "both"]}}], "7": [7, {"2": 2, "2.5": 2.5, "False": false, "007": "007", "frozenset({1})": {"frozenset": [1]}, "0.1": {"decimal": ["0.1"]}, "1/3": {"fraction": [1, 3]}, "2024-03-01 00:00:00+01:00": {"timestamp": ["2024-03-01T00:00:00+01:00", "Europe/Oslo"]}, "0 days 01:30:00": {"timedelta": [5400000000, "us"]}, "2024Q1": {"period": [216, "Q-DEC"]}, "2024-03-02": {"date": ["2024-03-02"]}, "09:30:00": {"time": ["09:30:00"]}}]}</PROPERTY>
<VARIABLE TYPE="nature">
  <NAME>('dose', 1)</NAME>
  <OUTCOME>(0, 1.5]</OUTCOME>
  <OUTCOME>[1.5, 4]</OUTCOME>
</VARIABLE>
<VARIABLE TYPE="nature">
  <NAME>7</NAME>
  <OUTCOME>2</OUTCOME>
  <OUTCOME>2.5</OUTCOME>
  <OUTCOME>False</OUTCOME>
  <OUTCOME>007</OUTCOME>
  <OUTCOME>frozenset({1})</OUTCOME>
  <OUTCOME>0.1</OUTCOME>
  <OUTCOME>1/3</OUTCOME>
  <OUTCOME>2024-03-01 00:00:00+01:00</OUTCOME>
  <OUTCOME>0 days 01:30:00</OUTCOME>
  <OUTCOME>2024Q1</OUTCOME>
  <OUTCOME>2024-03-02</OUTCOME>
  <OUTCOME>09:30:00</OUTCOME>
</VARIABLE>
<DEFINITION>
  <FOR>('dose', 1)</FOR>
  <TABLE>
    0.5 0.5
  </TABLE>
</DEFINITION>
<DEFINITION>
  <FOR>7</FOR>
  <GIVEN>('dose', 1)</GIVEN>
  <TABLE>
    0.25 0.75 0.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0
    0.75 0.25 0.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0
  </TABLE>
</DEFINITION>
</NETWORK>
</BIF>
