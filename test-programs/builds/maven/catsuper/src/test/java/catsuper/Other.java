package catsuper;

public interface Other {}
