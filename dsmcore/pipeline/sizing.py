"""The size of a corpus, for the settings that follow it. It is known only once the corpus is read."""

from tempfile import TemporaryDirectory

from dsmcore._base.runtime import Quiet, running
from dsmcore.pipeline.memory_needs import check_before_reading
from dsmcore.pipeline.runner import Runner
from dsmcore.pipeline.steps import CorpusStep
from dsmcore.store.store import Store


def read_and_keep(runner: Runner, read: CorpusStep) -> int:
    """The number of tokens in a corpus, which the runner's store then holds."""
    if read.key not in runner.store.objects:
        check_before_reading(read)
    return len(runner.value(read))


def read_aside(store: Store, read: CorpusStep) -> int:
    """The same, with the store left as it is. A corpus that it lacks is read into a temporary folder."""
    if read.key in store.objects and not store.objects.damage(read.key, thorough=False):
        return len(store.objects.get(read.key, read.kind))
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, running(observer=Quiet()):
        return read_and_keep(Runner(Store(folder)), read)
