"""The values that stages take and give."""

from dsmcore.evaluation.lexicon import Lexicon as Lexicon
from dsmcore.files.sources import Source as Source
from dsmcore.values.contingency import Contingency as Contingency
from dsmcore.values.contingency import Floats as Floats
from dsmcore.values.corpus import Corpus as Corpus
from dsmcore.values.corpus import Document as Document
from dsmcore.values.corpus import Layer as Layer
from dsmcore.values.labels import Labels as Labels
from dsmcore.values.pairs import Pairs as Pairs
from dsmcore.values.pairs import Shard as Shard
from dsmcore.values.space import Axis as Axis
from dsmcore.values.space import Counts as Counts
from dsmcore.values.space import Space as Space
from dsmcore.values.vocabulary import Vocabulary as Vocabulary
