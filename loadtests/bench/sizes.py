"""How much work each measure does."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sizes:
    rows: int = 100_000
    many_rows: int = 1_000_000
    sessions: int = 512
    few_sessions: int = 8
    connections: int = 32
    rounds: int = 7
    round_seconds: float = 1.5
    turns_a_round: int = 20
    calls_a_turn: int = 96
    warm_calls: int = 5_000  # Node needs thousands before its compiler has settled.
    actions_a_round: int = 100
    contention_rounds: int = 3
    reads_a_second: int = 200
    quiet_seconds: float = 6
    imported_records: int = 200_000
    import_rounds: int = 3
    backfilled_mails: int = 10_000
    calls: int = 500_000
    abandoned_sessions: int = 20_000
    household_days: int = 365
    household_share: float = 1
    household_sectors: tuple[str, ...] = ()  # All of them.
    query_rounds: int = 3
    query_seconds: float = 0.2  # CPU is counted in hundredths of a second.
    write_seconds: float = 4
    most_writes: int = 60


QUICK = Sizes(
    rows=5_000,
    many_rows=50_000,
    sessions=64,
    rounds=3,
    round_seconds=0.5,
    turns_a_round=4,
    warm_calls=1_000,
    actions_a_round=20,
    contention_rounds=1,
    quiet_seconds=1,
    imported_records=10_000,
    calls=5_000,
    abandoned_sessions=600,
    import_rounds=1,
    backfilled_mails=300,
    household_days=120,
    household_share=0.03,
    query_rounds=1,
    query_seconds=0.03,
    most_writes=3,
)
