"""The pattern language: its parts, its parser, its matcher, the Hearst set, and mining."""
