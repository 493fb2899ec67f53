from worker.training.wording import train


def test_weights_follow_the_stars_and_negation_is_its_own_feature():
    reviews = [
        (f"I got it on day {day}. {text}", rating)
        for day in range(40)
        for text, rating in (("It is snazzy.", 5), ("It is not snazzy.", 1), ("It is grotty.", 2))
    ]
    weights = train(reviews)
    assert weights["snazzy"] > 0 > max(weights["grotty"], weights["!snazzy"])
    assert weights["got"] == 0
