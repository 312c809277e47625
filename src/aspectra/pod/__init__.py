"""PoD (Yin, Wang and Zhang 2020): word vectors from positions and dependency paths, and a CRF that finds terms."""
