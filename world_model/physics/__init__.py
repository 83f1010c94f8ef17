"""What no demonstration need teach: which arrangements and acts the objects' sizes allow."""
