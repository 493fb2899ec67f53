"""Copycat (Bražinskas, Lapata and Titov, 2020): one review that stands for a group."""
