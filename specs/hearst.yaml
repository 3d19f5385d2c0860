# Words by their partners in patterns such as "Y such as X" and "X and other Y", with pattern and role.
# Hearst (1992), "Automatic acquisition of hyponyms from large text corpora".
# Matches are rare, so this needs much text. For a row for each hyponym and hypernym:
# `context: {targets: pairs, structured: false}`.
tokenizer: {type: words, lowercase: true}
context: {type: pattern, patterns: hearst, targets: words, structured: true}
scalers: [ppmi]
metric: cosine
