package catsuper;

public interface Fast {}
