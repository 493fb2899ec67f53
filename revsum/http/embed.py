"""The block for a shop's page."""

from fastapi import APIRouter

router = APIRouter()
