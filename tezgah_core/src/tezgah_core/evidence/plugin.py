"""What this package adds through the collecting hook specs."""

TEZGAH_SDK = 1
