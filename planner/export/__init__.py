"""A domain and a plan in the forms that other tools take."""
