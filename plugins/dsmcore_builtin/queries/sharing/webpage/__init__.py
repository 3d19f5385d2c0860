"""The parts of `dsm report`: what the page says, and the page itself."""
