package catname;

public interface Fast {}
