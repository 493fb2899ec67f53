"""The whole public API, which `revsum` exports."""

from db.alerts import Alert, AlertCount, AlertEvidence, AlertKind, AlertReview
from db.browsing import Match, ReviewList, ReviewOrder, StoredReview
from db.comparing import AspectStanding, ComparedAspect, Comparison
from db.drafts import SummaryVersion
from db.editing.history import EarlierText
from db.editing.leaving_out import Sentence
from db.editing.pinning import Pin
from db.editing.renaming import AspectEdit
from db.evidence import Claim, Evidence, EvidencePage, Opinion, Place
from db.feed import Change
from db.hiding import Hide
from db.listing import CatalogueTotals
from db.overviews import ProductOverview
from db.results import Citation, KeyPoint, NoTextReason, Product, Summary
from db.status import Failure, FinishedJob, LiveWorker, Retry, RunningJob, Stall, Status
from db.trends import AspectCounts, Period, Trend, TrendUnit
from db.values import ReviewChange
from producer.options import DateOrder, ReadOptions
from producer.report import FileReport, IngestReport, Preview, Rejection
from revsum.api import Revsum
from revsum.api.loading import RunReport
from revsum.asking import Answer, AnswerReport
from revsum.block.files import BlockExport
from revsum.block.values import Block, BlockAspect, BlockQuote, BlockStyle
from revsum.diff import Diff, DiffTotals, ProductDiff, SummaryDiff, TextChange
from revsum.errors import DatabaseError, InputError, ModelError, NotFoundError, RevsumError
from revsum.opinions import OpinionReport, ReadOpinion
from revsum.treatment import Treatment
from worker.pipeline.aspects.sets import Aspect
from worker.pipeline.progress import Progress

__all__ = [
    "Alert",
    "AlertCount",
    "AlertEvidence",
    "AlertKind",
    "AlertReview",
    "Answer",
    "AnswerReport",
    "Aspect",
    "AspectCounts",
    "AspectEdit",
    "AspectStanding",
    "Block",
    "BlockAspect",
    "BlockExport",
    "BlockQuote",
    "BlockStyle",
    "CatalogueTotals",
    "Change",
    "Citation",
    "Claim",
    "ComparedAspect",
    "Comparison",
    "DatabaseError",
    "DateOrder",
    "Diff",
    "DiffTotals",
    "EarlierText",
    "Evidence",
    "EvidencePage",
    "Failure",
    "FileReport",
    "FinishedJob",
    "Hide",
    "IngestReport",
    "InputError",
    "KeyPoint",
    "LiveWorker",
    "Match",
    "ModelError",
    "NoTextReason",
    "NotFoundError",
    "Opinion",
    "OpinionReport",
    "Period",
    "Pin",
    "Place",
    "Preview",
    "Product",
    "ProductDiff",
    "ProductOverview",
    "Progress",
    "ReadOpinion",
    "ReadOptions",
    "Rejection",
    "Retry",
    "ReviewChange",
    "ReviewList",
    "ReviewOrder",
    "Revsum",
    "RevsumError",
    "RunReport",
    "RunningJob",
    "Sentence",
    "Stall",
    "Status",
    "StoredReview",
    "Summary",
    "SummaryDiff",
    "SummaryVersion",
    "TextChange",
    "Treatment",
    "Trend",
    "TrendUnit",
]
