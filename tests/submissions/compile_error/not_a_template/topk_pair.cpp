// Its class is no template.
struct TopkPairAlgorithm {};
