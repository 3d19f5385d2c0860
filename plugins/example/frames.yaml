name: frames
vocabulary: {min_count: 5}
context: {type: frame, boundary: sentence}
scalers:
  - {type: delta-p, positive: true}
