"""What the judge of supports is trained and calibrated on."""
