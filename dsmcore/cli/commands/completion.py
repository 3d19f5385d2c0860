import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that lets Tab complete commands, models and words.

    Add this to ~/.bashrc, or the same with zsh to ~/.zshrc: eval "$(dsm completion bash)"
    """
    completion = get_completion_class(shell)
    assert completion
    click.echo(completion(context.find_root().command, {}, "dsm", "_DSM_COMPLETE").source())
