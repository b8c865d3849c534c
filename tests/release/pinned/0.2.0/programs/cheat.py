def cheat(views, chance):
    return views[-1].last, views[-1].hand[0][0]
