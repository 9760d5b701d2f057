using System;
using System.Collections.Generic;
using System.Linq;

namespace Footplant
{
    [Serializable]
    public class FootEvent
    {
        public string foot;
        public string kind;
        public double time;
    }

    [Serializable]
    public class Take
    {
        public string name;
        public FootEvent[] events;
    }

    /// <summary>What `footplant --emit events` writes.</summary>
    [Serializable]
    public class EventsFile
    {
        public const string Schema = "footplant.events/1";

        /// <summary>Less than any frame, and more than times are rounded by.</summary>
        const double Instant = 1e-3;

        public string schema;
        public Take[] takes;

        /// <summary>Unity's name for the only take of a model need not be ours.</summary>
        public string OnlyTakeOr(string takeName)
        {
            string[] names = takes.Select(take => take.name).Distinct().ToArray();
            return names.Length == 1 ? names[0] : takeName;
        }

        /// <summary>
        /// The events of a clip that is cut from a take at `start` seconds, timed from the clip's own start.
        /// The two ends of a loop are one moment, and get one event.
        /// </summary>
        public List<FootEvent> InClip(string takeName, double start, double length, bool loops)
        {
            var found = new List<FootEvent>();
            foreach (FootEvent step in takes.Where(take => take.name == takeName).SelectMany(take => take.events))
            {
                double time = step.time - start;
                if (time < -Instant || time > length + Instant)
                {
                    continue;
                }
                time = time < Instant || (loops && time > length - Instant) ? 0 : Math.Min(time, length);
                if (!found.Any(other => other.foot == step.foot && other.kind == step.kind && other.time == time))
                {
                    found.Add(new FootEvent { foot = step.foot, kind = step.kind, time = time });
                }
            }
            return found;
        }
    }
}
