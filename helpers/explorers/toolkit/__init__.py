"""What all explorers are made of: the base class, controls, the readout and still pictures."""
