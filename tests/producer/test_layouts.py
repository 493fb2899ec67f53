import json

import pytest

from producer.errors import InputError
from producer.layouts import LAYOUTS
from producer.options import FIELDS

# Each file holds one made-up review: product P1, 4 stars, "Boils fast.", on 1 March 2024.
EXPORTS = {
    "native": "product_id,review_id,rating,text,comment,created_at\n"
    "P1,R1,4,Boils fast.,x,2024-03-01",
    "MRCBert": "group_id\treview_text\trating\tdate\nP1\tBoils fast.\t4\t2024-03-01",
    "Amazon 2014 and 2018": '{"overall": 4.0, "reviewTime": "03 1, 2024", "reviewerID": "A1", '
    '"asin": "P1", "style": {"Size:": "L"}, "reviewText": "Boils fast.", "summary": "Good"}',
    "Amazon 2023": '{"rating": 4.0, "title": "Good", "text": "Boils fast.", "asin": "P1-red", '
    '"images": [{"url": "x"}], "parent_asin": "P1", "user_id": "U", "timestamp": 1709251200000}',
    "Amazon US": "customer_id\treview_id\tproduct_id\tproduct_title\tstar_rating\treview_headline"
    '\treview_body\treview_date\n7\tR1\tP1\tKettle\t4\t"Good" buy\tBoils fast.<br />\t3/1/2024',
    "Datafiniti": "id,name,asins,reviews.date,reviews.id,reviews.rating,reviews.text\n"
    'AV1,Lamp,"P1,P2",2024-03-01T00:00:00.000Z,R1,4,Boils fast.',
    "Clothing": ",Clothing ID,Age,Title,Review Text,Rating,Date\n0,P1,33,,Boils fast.,4,2024-03-01",
    "Alexa": "rating\tdate\tverified_reviews\tfeedback\tproduct\n4\t1-Mar-24\tBoils fast.\t1\tP1",
    "Judge.me": "title,body,rating,review_date,curated,reviewer_name,product_id,product_handle,"
    "reply,metaobject_handle\nGood,Boils fast.,4,2024-03-01 00:00:00 UTC,ok,Sam,,P1,Thanks,R1",
    "WooCommerce": "comment_ID,comment_post_ID,product_SKU,comment_date_gmt,comment_content,"
    "comment_approved,comment_parent,rating\nR1,9,P1,3/1/2024 0:00,Boils fast.,1,0,4",
    "Shopify or Stamped": "product_handle,state,rating,title,author,email,body,reply,created_at\n"
    "P1,published,4,Good,Sam,s@example.com,Boils fast.,Thanks,2024-02-29 19:00:00 -0500",
    "Yotpo": "Review ID,Review Creation Date,Review Status,Review Score,Review Content,Product ID,"
    "Product Title,Comment Content\nR1,2024-03-01,Published,4,Boils fast.,P1,Kettle,Thanks",
    "Loox": "id,status,rating,review,date,productId,handle\n"
    "R1,Active,4,Boils fast.,2024-03-01T00:00:00.000Z,P1,kettle",
    "Trustpilot": {
        "Reviews": [
            ["Review Id", "Review Created (UTC)", "Review Content", "Review Stars", "Product SKU"],
            ["R1", "2024-03-01 00:00:00", "Boils fast.", 4, "P1"],
        ]
    },
    "Google Play Console": (
        "Package Name,Review Submit Millis Since Epoch,Star Rating,Review Title,Review Text,"
        "Developer Reply Text\nP1,1709251200000,4,,Boils fast.,Thanks"
    ).encode("utf-16"),
    "Bazaarvoice": '{"Limit": 10, "Includes": {}, "Results": [{"Id": "R1", "ProductId": "P1", '
    '"Rating": 8, "RatingRange": 10, "ReviewText": "Boils fast.", "ModerationStatus": "APPROVED", '
    '"SubmissionTime": "2024-03-01T00:00:00.000+00:00"}], "Errors": []}',
}


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.name)
def test_layout_loads_with_no_flags(read, layout):
    content = EXPORTS[layout.name]
    result = read(content)
    [row] = result.rows
    assert result.file.layout == layout.name
    assert (row.product_id, row.rating, row.text) == ("P1", 4, "Boils fast.")
    assert row.created_at.isoformat() == "2024-03-01T00:00:00+00:00"
    assert (row.review_id == "R1") == ("R1" in str(content))
    assert set(layout.columns) <= set(FIELDS)


def test_papers_json_lines_load_though_named_json(read):
    line = json.dumps({"rating": 5.0, "product_id": "P1", "review": "Boils fast."})
    result = read(f"{line}\n{line}\n", "p1.json")
    assert (result.report.added, result.report.duplicate) == (1, 1)
    assert result.rows[0].text == "Boils fast."


@pytest.mark.parametrize(
    ("content", "reasons"),
    [
        (
            "body,curated,published,product_id\nGood,not-yet,true,P1\nBuy pills,spam,,P1\n"
            "New,not-yet,false,P1\nNice shop,ok,true,",
            {"spam": 1, "unpublished": 1, "review of the shop": 1},
        ),
        (
            "comment_ID,comment_post_ID,comment_content,comment_approved,comment_parent\n"
            "1,9,Good,1,0\n2,9,Thanks,1,1\n3,9,New,0,0\n4,9,Old,trash,0",
            {"reply": 1, "unpublished": 1, "removed by the shop": 1},
        ),
        (
            "Product ID,Review Score,Review Content,Review Status\nP1,5,Good,Published\n"
            "P1,1,Rude,Rejected\nyotpo_site_reviews,5,Nice shop,Published",
            {"rejected by the shop": 1, "review of the shop": 1},
        ),
        ("product_handle,body,published\nP1,Good,TRUE\nP1,New,FALSE", {"unpublished": 1}),
        ("sku,review,state,is_spam\nP1,Good,Ohio,no\nP1,Buy pills,Utah,yes", {"spam": 1}),
    ],
)
def test_what_a_shop_does_not_show_is_skipped_and_counted(read, content, reasons):
    result = read(content)
    assert result.values("text") == ["Good"]
    assert result.report.skip_reasons == reasons
    assert result.report.complete


def test_unknown_moderation_status_is_not_taken_for_published(read):
    content = "body,curated,product_id\nGood,maybe,P1\n"
    assert "curated 'maybe' is not a known status" in read(content).rejections[2]
    assert read(content, columns={"status": ""}).values("text") == ["Good"]


def test_woocommerce_zero_is_unrated(read):
    assert read("product_SKU,comment_content,rating\nP1,Good,0").values("rating") == [None]


def test_uncurated_judge_me_review_is_live(read):
    assert read("body,curated,product_id\nGood,not-yet,P1\n").values("text") == ["Good"]


@pytest.mark.parametrize(
    "link",
    [
        "https://play.example/user-feedback/review-details?reviewId=gp%3AAB-1&corpus=PUBLIC",
        "https://play.example/apps/publish?account=1#ReviewDetailsPlace:p=app&reviewid=gp:AB-1",
    ],
)
def test_edited_google_play_review_counts_once(read, link):
    result = read(
        "Package Name,App Version Name,Review Last Update Millis Since Epoch,Star Rating,"
        f"Review Text,Review Link\napp,2.10,1709251300000,4,Fixed now,{link}\n"
        f"app,2.9,1709251200000,1,Crashes,{link}\napp,2.9,1709251200000,5,,\n"
    )
    assert (result.report.added, result.report.duplicate) == (2, 1)
    assert (result.rows[0].review_id, result.rows[0].version) == ("gp:AB-1", "2.10")


def test_trustpilot_service_reviews_need_a_product(read):
    content = "Review Id,Review Content,Review Stars,Business Unit Id\nR1,Quick delivery.,5,b12\n"
    with pytest.raises(InputError, match="--product reviews"):
        read(content)
    assert read(content, product="shop").values("product_id") == ["shop"]


def test_product_names_come_from_the_layouts_whose_names_can_be_trusted(read):
    names = {name: read(EXPORTS[name]).rows[0].product_name for name in EXPORTS}
    assert {layout for layout, name in names.items() if name == "Kettle"} == {"Amazon US", "Yotpo"}
    assert names["Datafiniti"] is None
