"""The course's examples: MNIST and its networks, nine voices, a simulated clinic, and two dice."""
