"""The whole public API, which `revsum` exports."""

from db.evidence import Claim, Evidence, Opinion, Place
from db.feed import Change
from db.hiding import Hide
from db.listing import ProductOverview
from db.monitoring import Failure, FinishedJob, Status
from db.reading import Citation, KeyPoint, Product, Summary
from producer.options import DateOrder, ReadOptions
from producer.report import IngestReport, Preview
from revsum.api import Revsum
from revsum.api.loading import RunReport
from revsum.errors import DatabaseError, InputError, ModelError, NotFoundError, RevsumError
from revsum.opinions import OpinionReport, ReadOpinion
from revsum.treatment import Treatment
from worker.pipeline.aspects.sets import Aspect
from worker.pipeline.progress import Progress

__all__ = [
    "Aspect",
    "Change",
    "Citation",
    "Claim",
    "DatabaseError",
    "DateOrder",
    "Evidence",
    "Failure",
    "FinishedJob",
    "Hide",
    "IngestReport",
    "InputError",
    "KeyPoint",
    "ModelError",
    "NotFoundError",
    "Opinion",
    "OpinionReport",
    "Place",
    "Preview",
    "Product",
    "ProductOverview",
    "Progress",
    "ReadOpinion",
    "ReadOptions",
    "Revsum",
    "RevsumError",
    "RunReport",
    "Status",
    "Summary",
    "Treatment",
]
