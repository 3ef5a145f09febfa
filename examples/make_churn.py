"""Prints examples/churn.csv: made-up customers of a phone company, and whether they left.

Run it as `python3 examples/make_churn.py > examples/churn.csv`.
"""

import csv
import math
import random
import sys
from dataclasses import astuple, dataclass, fields

CUSTOMERS = 3000
SEED = 7

# Each category's share of the customers, and what it adds to the log-odds of leaving.
CONTRACTS = {"monthly": (0.55, 1.3), "one year": (0.25, -0.5), "two years": (0.20, -1.7)}
PLANS = {"basic": (0.40, 0.0), "plus": (0.35, -0.2), "family": (0.15, -0.8), "max": (0.10, 0.3)}
PAYMENTS = {"card": (0.50, -0.2), "direct debit": (0.30, -0.5), "invoice": (0.20, 0.8)}
REGIONS = {"north": (0.25, 0.0), "east": (0.25, 0.0), "south": (0.30, 0.1), "west": (0.20, 0.4)}
LIST_PRICES = {"basic": 20, "plus": 40, "family": 65, "max": 85}


@dataclass
class Customer:
    customer_id: str
    age: int | None
    region: str
    plan: str
    contract: str
    payment: str | None
    tenure_months: int
    monthly_charge: float
    data_gb: float | None
    support_calls: int
    churned: str


class Dice:
    """Draws from random() alone, the one method whose results Python keeps between releases."""

    def __init__(self, seed: int) -> None:
        self.uniform = random.Random(seed).random

    def chance(self, probability: float) -> bool:
        return self.uniform() < probability

    def bell(self, low: float, high: float) -> float:
        return low + (high - low) * (self.uniform() + self.uniform() + self.uniform()) / 3

    def category(self, table: dict[str, tuple[float, float]]) -> tuple[str, float]:
        left = self.uniform()
        for name, (share, effect) in table.items():
            left -= share
            if left < 0:
                return name, effect
        raise ValueError("the shares add up to less than 1")


def make_customer(number: int, dice: Dice) -> Customer:
    region, region_effect = dice.category(REGIONS)
    plan, plan_effect = dice.category(PLANS)
    contract, contract_effect = dice.category(CONTRACTS)
    payment, payment_effect = dice.category(PAYMENTS)
    age = round(dice.bell(18, 80))
    tenure = 1 + int(72 * dice.uniform() * dice.uniform())
    markup = dice.bell(0.7, 1.5)
    data_gb = LIST_PRICES[plan] * dice.uniform() * dice.uniform()
    calls = sum(dice.chance(0.2) for _ in range(8))

    log_odds = -2.6 + region_effect + plan_effect + contract_effect + payment_effect
    log_odds += 5 * (markup - 1.1) - 0.05 * (tenure - 18) - 0.02 * (age - 49)
    log_odds += 2.5 * (calls >= 3) + 1.5 * (data_gb < 2 and contract == "monthly")

    return Customer(
        customer_id=f"C{number:05}",
        age=None if dice.chance(0.04) else age,
        region=region,
        plan=plan,
        contract=contract,
        payment=None if dice.chance(0.02) else payment,
        tenure_months=tenure,
        monthly_charge=round(LIST_PRICES[plan] * markup, 2),
        data_gb=None if dice.chance(0.06) else round(data_gb, 1),
        support_calls=calls,
        churned="yes" if dice.chance(1 / (1 + math.exp(-log_odds))) else "no",
    )


def main() -> None:
    dice = Dice(SEED)
    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(field.name for field in fields(Customer))
    out.writerows(astuple(make_customer(number, dice)) for number in range(1, CUSTOMERS + 1))


if __name__ == "__main__":
    main()
