"""An alert's figures as a sentence, for the terminal and the pages."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from db.alerts import Alert


def rates(alert: "Alert") -> str:
    share = f"{alert.review_count:,} of {alert.out_of:,} review{'' if alert.out_of == 1 else 's'}"
    if alert.since is None:
        return f"Reported in {share}."
    return (
        f"{share} since {alert.since.date()} ({_percent(alert.rate)}), against "
        f"{alert.earlier_count:,} of {alert.earlier_out_of:,} before "
        f"({_percent(alert.earlier_rate or 0)})."
    )


def _percent(rate: float) -> str:
    return f"{rate:.1%}" if 0 < rate < 0.1 else f"{rate:.0%}"
