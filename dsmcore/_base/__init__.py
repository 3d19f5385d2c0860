"""What every layer rests on: threads and progress, compiled loops, arrays, and the memory budget."""
