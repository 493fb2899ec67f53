"""Alerts, and the reviews behind them."""
