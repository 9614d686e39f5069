"""Training for `unslang.transliteration`: pairs are aligned, a network is fitted, and spelling is counted."""
