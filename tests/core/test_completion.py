import pytest
from click.testing import CliRunner

from stembench.cli import stembench
from tests.core.made_up import command


def ask(request, **variables):
    env = {"_STEMBENCH_COMPLETE": request, **variables}
    return CliRunner().invoke(stembench, env=env, prog_name="stembench").stdout


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_the_script_is_clicks_own(shell):
    script = command("completion", shell)
    assert f"_STEMBENCH_COMPLETE={shell}_complete" in script
    assert script.strip() == ask(f"{shell}_source").strip()


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sch", "plain,schema"),
        ("run --redo n", "plain,normalise"),
        ("run --methods lemma,port", "plain,lemma,porter"),
        ("run --ablate lanc", "plain,lancaster"),
        ("run --classifiers nbsvm,ls", "plain,nbsvm,lstm"),
        ("run --language fre", "plain,french"),
        ("normalise --method lemma+snow", "plain,lemma+snowball"),
        ("run --data rev", "file,rev"),
        ("gc a.yaml b", "file,b"),
        ("plan --store .st", "dir,.st"),
    ],
)
def test_bash_is_offered(typed, offered):
    words = {"COMP_WORDS": f"stembench {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert ask("bash_complete", **words).split() == [offered]
