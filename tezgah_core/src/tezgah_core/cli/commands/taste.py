"""Measure how often you correct the agent's style."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from tezgah_core.advisors.taste import mining, rating
from tezgah_core.advisors.taste.mining import Sample
from tezgah_core.cli import here
from tezgah_core.cli.output import json_option, print_json, print_table, warn
from tezgah_core.runtime.plugins import installed
from tezgah_core.sdk.codec import unstructure
from tezgah_core.settings.files import write_atomically

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_out_option = click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Write the rows here."
)


@click.group("taste")
def command() -> None:
    """Measure how often you correct the agent's style, from the transcripts that hosts keep.

    \b
    Example:
      tezgah taste mine --out prompts.jsonl
    """


@command.command()
@_out_option
@json_option
def mine(out: Path | None, as_json: bool) -> None:
    """List the prompts that followed a turn that wrote files, one JSON object a line. It is offline.

    \b
    Example:
      tezgah taste mine --out prompts.jsonl
    """
    env = here.scope().env
    kept = [(host.name, one) for host in installed().hosts() for one in host.hook.transcripts(env=env) or ()]
    with click.progressbar(kept, label="Reading", file=sys.stderr, hidden=not sys.stderr.isatty()) as shown:
        samples = [sample for host, transcript in shown for sample in mining.mine(host, transcript, env)]
    if out:
        write_atomically(out, _lines(samples).encode(), 0o600)
    if as_json:
        print_json(samples)
    elif not out:
        click.echo(_lines(samples), nl=False)
    warn(f"{len(samples)} prompts in {len(kept)} transcripts")


@command.command()
@click.option("--in", "source", required=True, type=_FILE, help="Rows from `tezgah taste mine`.")
@_out_option
@json_option
def rate(source: Path, out: Path | None, as_json: bool) -> None:
    """Send the prompts to the judge, redacted, and print each repository's share of style corrections.

    \b
    Example:
      tezgah taste rate --in prompts.jsonl
    """
    rated = _rated(rating.read_rows(source, Sample))
    if out:
        write_atomically(out, _lines(rated).encode(), 0o600)
    counts = Counter((sample.repo, sample.label) for sample in rated)
    shares = []
    for repo in sorted({sample.repo for sample in rated}):
        labelled = sum(counts[repo, label] for label in rating.LABELS)
        shares.append(
            (repo, labelled, counts[repo, None], counts[repo, "preference"] / labelled if labelled else None)
        )
    header = ("repo", "labelled", "unlabelled", "preference")
    if as_json:
        print_json([dict(zip(header, row, strict=True)) for row in shares])
    else:
        print_table(header, ((*row[:3], _percent(row[3])) for row in shares))


@command.command()
@click.option("--samples", required=True, type=_FILE, help="Rows from `mine`, or from `rate --out`.")
@click.option("--labels", required=True, type=_FILE, help='Your own, one a line: {"label": "defect"}.')
@json_option
def measure(samples: Path, labels: Path, as_json: bool) -> None:
    """Print the judge's precision and recall against your own labels. Samples not yet rated are sent to it.

    \b
    Example:
      tezgah taste measure --samples prompts.jsonl --labels mine.jsonl
    """
    rows = rating.read_rows(samples, Sample)
    truth = rating.truths(rows, rating.read_rows(labels, rating.Label), labels)
    scores = list(rating.scores(rows if any(row.label for row in rows) else _rated(rows), truth))
    if as_json:
        print_json(scores)
    else:
        table = ((row.label, _percent(row.precision), _percent(row.recall), row.support) for row in scores)
        print_table(("label", "precision", "recall", "support"), table)


def _rated(samples: Sequence[Sample]) -> list[Sample]:
    rated = rating.rate(here.scope(), samples)
    with click.progressbar(
        rated, len(samples), "Rating", file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as shown:
        return list(shown)


def _lines(samples: Sequence[Sample]) -> str:
    return "".join(f"{json.dumps(unstructure(sample))}\n" for sample in samples)


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"
