"""The parts of the Data page: one module for each way to bring data, and what they share."""
