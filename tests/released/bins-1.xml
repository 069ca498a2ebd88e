<?xml version="1.0" encoding="UTF-8"?>
<BIF VERSION="0.3">
<NETWORK>
<NAME>unknown</NAME>
<PROPERTY>pgmcourse labels 1 = {"bili": ["bili", {"(-inf, 1.2]": {"interval": [-Infinity, 1.2, "right"]}, "(1.2, 3.0]": {"interval": [1.2, 3.0, "right"]}, "(3.0, inf]": {"interval": [3.0, Infinity, "right"]}}]}</PROPERTY>
<VARIABLE TYPE="nature">
  <NAME>bili</NAME>
  <OUTCOME>(-inf, 1.2]</OUTCOME>
  <OUTCOME>(1.2, 3.0]</OUTCOME>
  <OUTCOME>(3.0, inf]</OUTCOME>
</VARIABLE>
<DEFINITION>
  <FOR>bili</FOR>
  <TABLE>
    0.5 0.3 0.2
  </TABLE>
</DEFINITION>
</NETWORK>
</BIF>
