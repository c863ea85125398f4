// expect: verified
// release: 8
// A nested, concurrent statechart. The volume never exceeds its maximum, so Boosted is dead.

import heddle.StateMachine;
import java.util.Arrays;
import java.util.List;

public class Player {
    enum Playback { Stopped, Playing, Paused }

    enum Sound { Quiet, Loud, Muted, Boosted }

    private static final int MAX_VOLUME = 3;

    private boolean isOn;
    private Playback playback = Playback.Stopped;
    private Sound sound = Sound.Quiet;
    private int volume;

    void power() {
        isOn = !isOn;
        playback = Playback.Stopped;
    }

    void play() {
        playback = playback == Playback.Playing ? Playback.Paused : Playback.Playing;
    }

    void stop() {
        playback = Playback.Stopped;
    }

    void louder() {
        volume = Math.min(volume + 1, MAX_VOLUME);
        if (volume > MAX_VOLUME && playback == Playback.Playing) {
            sound = Sound.Boosted;
        } else if (volume >= 2) {
            sound = Sound.Loud;
        }
    }

    void mute() {
        volume = 0;
        sound = sound == Sound.Muted ? Sound.Quiet : Sound.Muted;
    }

    List<Object> states() {
        return isOn ? Arrays.asList(playback, sound) : Arrays.asList("Off");
    }

    static StateMachine<Player> chart() {
        return StateMachine.of("player", Player::new, Player::states)
                .states("Off", "On")
                .regions("On", "Playback", "Sound")
                .substates("Playback", Playback.Stopped, "Active")
                .substates("Active", Playback.Playing, Playback.Paused)
                .substates("Sound", Sound.values())
                .event("power", Player::power)
                .event("play", Player::play)
                .event("stop", Player::stop)
                .event("louder", Player::louder)
                .event("mute", Player::mute)
                .transition("Off", "power", "On")
                .transition("On", "power", "Off")
                .transition("Stopped", "play", "Active")
                .transition("Playing", "play", "Paused")
                .transition("Paused", "play", "Playing")
                .transition("Active", "stop", "Stopped")
                .transition("Quiet", "louder", "Loud")
                .transition("Loud", "louder", "Boosted")
                .transition("Loud", "mute", "Muted")
                .transition("Boosted", "mute", "Muted")
                .transition("Muted", "mute", "Quiet");
    }

    public static void main(String[] args) {
        chart().check();
    }
}
