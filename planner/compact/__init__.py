"""The compact domain: the learned activities as pick and place operators, with no needless word."""
