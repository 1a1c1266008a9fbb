"""The pages that open over a battle."""
