"""The rules of the article "Firearms in MCC and DCC"."""
