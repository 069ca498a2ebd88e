"""Networks in BIF, XMLBIF and UAI files."""
