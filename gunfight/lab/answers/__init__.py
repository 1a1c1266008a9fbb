"""Each question that the lab answers, as a report: its finding in words, with the tables and charts behind it."""
