module sample.ledger {
    exports sample.ledger;

    uses sample.ledger.Fees;

    provides sample.ledger.Fees with sample.ledger.Fees.Flat;
}
