from support.stored import model, no_waiting_for_the_disk, texts  # noqa: F401
