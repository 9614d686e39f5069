"""Ways of disguising or damaging a word. Each module guesses what is meant, and `unmasking` weighs that."""
