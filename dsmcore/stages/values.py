"""The values that stages take and give."""

from dsmcore.data.contingency import Contingency as Contingency
from dsmcore.data.contingency import Floats as Floats
from dsmcore.data.corpus import Corpus as Corpus
from dsmcore.data.corpus import Document as Document
from dsmcore.data.corpus import Layer as Layer
from dsmcore.data.labels import Labels as Labels
from dsmcore.data.pairs import Pairs as Pairs
from dsmcore.data.pairs import Shard as Shard
from dsmcore.data.space import Axis as Axis
from dsmcore.data.space import Counts as Counts
from dsmcore.data.space import Space as Space
from dsmcore.data.vocabulary import Vocabulary as Vocabulary
from dsmcore.io.sources import Source as Source
from dsmcore.stages.lexicon import Lexicon as Lexicon
