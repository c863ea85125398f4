package categories;

public interface Slow {}
