"""Tables of observations, from text or from a workbook."""
