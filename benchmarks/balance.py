"""How often the player's side wins each bundled scenario, with `veteran` on both sides.

python benchmarks/balance.py [FIGHTS [FIRST_SEED [SCENARIO...]]]
"""

import sys

from gunfight.files.content.scenarios import load_scenario
from gunfight.files.disk.folders import is_bundled, named_files
from gunfight.lab.batch import Batch, Variant, all_cores, run_batch
from gunfight.lab.estimates import share
from gunfight.lab.findings import Findings


def main(fights: str = "100", first: str = "1000000", *names: str) -> None:
    print("| Scenario | Rules | Won | 95% interval | Quiet rounds | Round limit |", "|---" * 6 + "|", sep="\n")
    for name in names or [name for name, path in named_files("scenarios").items() if is_bundled(path)]:
        scenario, seeds = load_scenario(name), range(int(first), int(first) + int(fights))
        findings = Findings(Batch(scenario, (Variant(scenario.rules),), seeds, ("veteran",)))
        for results in run_batch(findings.batch, all_cores()):
            findings.add(results)
        totals = findings.totals[0]
        won = share(totals.winners[findings.sides[0]], findings.fights)
        stalls = f"{totals.ended['quiet rounds']} | {totals.ended['round limit']}"
        print(
            f"| {name} | {scenario.rules.name} | {won.value:.0%} | {won.low:.0%} to {won.high:.0%} | {stalls} |",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
