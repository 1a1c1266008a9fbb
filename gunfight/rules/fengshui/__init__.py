"""The rules of the article "Gun Rules", for the T3 revision of Feng Shui."""
