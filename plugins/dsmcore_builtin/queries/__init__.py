"""Queries. Every public function in these modules is a command, and a method of every model."""
