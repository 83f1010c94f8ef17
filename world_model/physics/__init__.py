"""What no demonstration need teach: which arrangements and transitions the objects' sizes allow."""
