"""The matcher: does an opinion make a claim, and is the claim worth a shopper's time?"""
